@import dev.parley.console.web.Links
@import java.util.UUID
@param UUID id
<a class="id" href="${Links.conversation(id)}" title="${id.toString()}"><code>${id.toString().substring(0, 8)}</code></a>
