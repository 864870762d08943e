@import dev.parley.console.web.Format
@import dev.parley.console.web.Visit
@import java.time.Instant
@param Visit visit
@param Instant time
<time datetime="${time.toString()}" title="${Format.time(time)}">${Format.relative(time, visit.now())}</time>
