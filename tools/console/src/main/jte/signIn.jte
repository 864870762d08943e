@import dev.parley.console.web.Visit
@param Visit visit
@param String page
@template.parts.document(visit = visit, title = "Sign in", body = @`
  <main class="alone">
    <form id="sign-in" class="card fields" method="post" action="${visit.url("j_security_check")}">
      @template.parts.brand(visit)
      <h1>Sign in</h1>
      <p class="banner bad" role="alert">${page}</p>
      <label>User name <input name="j_username" required autofocus autocomplete="username" autocapitalize="none"></label>
      <label>Password <input name="j_password" type="password" required autocomplete="current-password"></label>
      <div class="actions"><button class="primary">Sign in</button></div>
    </form>
  </main>
`)
