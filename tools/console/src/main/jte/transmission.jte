@import dev.parley.console.pages.ListPages
@import dev.parley.console.web.Format
@import dev.parley.console.web.Links
@import dev.parley.console.web.Visit
@import java.util.Map
@param Visit visit
@param ListPages.Transmission page
@template.parts.layout(visit = visit, title = "Transmission queue", section = "transmission",
    lead = "Committed messages that have not reached their queue yet. They go on by themselves once the cause is gone.", body = @`
  @template.parts.list(list = page.messages(), emptyTitle = "Nothing waits to be sent",
      emptyHint = "A message waits here while its target is paused, unknown, or on a broker that has not taken it yet.", body = @`
    <h2>Destinations @if(page.more())<span class="aside">the ${page.destinations().size()} that have waited longest</span>@endif</h2>
    @template.parts.table(label = "Destinations", head = @`
      <th>To</th><th>Why they wait</th><th class="number">Messages</th><th class="number">Dialogs</th><th>Oldest</th><th><span class="unseen">Actions</span></th>
    `, rows = @`
      @for(var backlog : page.destinations())
        <tr>
          <td class="text">${backlog.toService()}<small>from ${backlog.database()}</small></td>
          <td class="wide">${backlog.reason().isEmpty() ? "They are on their way." : backlog.reason()}</td>
          <td class="number">${Format.count(backlog.messages())}</td>
          <td class="number">${Format.count(backlog.dialogs())}</td>
          <td>@template.parts.time(visit, backlog.oldestAt())</td>
          <td><div class="actions"><a class="button" href="${Links.to("diagnosis", Map.of("service", backlog.toService()))}">Diagnose</a></div></td>
        </tr>
      @endfor
    `)
    <h2>Messages</h2>
    @template.parts.messages(visit, page.messages().rows())
  `)
`)
