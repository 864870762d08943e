@import dev.parley.console.web.Visit
@param Visit visit
@param String hint
<form class="search" role="search" aria-label="${hint}">
  <input type="search" name="search" value="${visit.text("search")}" aria-label="${hint}" placeholder="${hint}">
  <button>Filter</button>
</form>
