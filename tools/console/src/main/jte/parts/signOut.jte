@import dev.parley.console.web.Visit
@param Visit visit
<form method="post" action="${visit.url("sign-out")}">
  <input type="hidden" name="token" value="${visit.token()}">
  <button>Sign out</button>
</form>
