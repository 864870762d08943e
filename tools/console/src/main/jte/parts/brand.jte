@import dev.parley.console.web.Visit
@param Visit visit
<div class="brand"><img src="${visit.url("assets/icon.svg")}" alt="" width="24" height="24">Parley</div>
