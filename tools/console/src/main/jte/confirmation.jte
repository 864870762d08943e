@import dev.parley.console.actions.ActionRequest
@import dev.parley.console.web.Visit
@param Visit visit
@param ActionRequest.Confirmation page
@template.parts.layout(visit = visit, title = page.question().title(), section = page.cancel(), body = @`
  <form class="card narrow" method="post" action="${page.target()}">
    <p>${page.question().consequence()}</p>
    <input type="hidden" name="token" value="${visit.token()}">
    <div class="actions">
      <button class="danger">${page.label()}</button>
      <a class="button" href="${page.cancel()}" autofocus>Cancel</a>
    </div>
  </form>
`)
