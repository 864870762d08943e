@import dev.parley.console.web.Visit
@param Visit visit
@param String current
@param String path
@param String label
<a href="${visit.url(path)}" aria-current="${path.equals(current) ? "page" : null}">${label}</a>
