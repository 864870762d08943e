@import dev.parley.admin.Status
@import dev.parley.console.charts.Chart
@import dev.parley.console.pages.StatusPages
@import dev.parley.console.web.Format
@import dev.parley.console.web.Links
@import dev.parley.console.web.Visit
@import java.util.List
@param Visit visit
@param Status status
@param List<StatusPages.QueueRow> rows
@param boolean sortable
@template.parts.table(label = "Queues", head = @`
  @template.parts.order(visit, sortable, "", "Queue")
  @template.parts.order(visit, sortable, "depth", "Depth")
  @template.parts.order(visit, sortable, "age", "Oldest")
  <th class="number">Readers</th><th class="number"><span class="key">In/s</span></th><th class="number"><span class="key second">Out/s</span></th><th>Recent rates</th>
`, rows = @`
  @for(var row : rows)
    !{var queue = row.status(); var monitor = queue.monitor();}
    <tr>
      <td class="text"><a href="${Links.queue(queue.name())}">${monitor.queue()}</a> <span class="aside">in ${monitor.database()}</span> @template.parts.queueBadges(queue)</td>
      <td class="number">${Format.count(monitor.depth())}</td>
      <td class="number">${queue.oldestAt().isEmpty() ? "–" : Format.duration(status.age(queue.oldestAt()))}</td>
      <td class="number">@if(monitor.listeners() == 0)<span class="quiet">No bean</span>@else${monitor.readers()} of ${monitor.maxReaders()}@endif</td>
      <td class="number">${Format.decimal(queue.arrived().perSecond())}</td>
      <td class="number">${Format.decimal(queue.received().perSecond())}</td>
      <td><svg class="spark" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">@template.parts.lines(Chart.rates(row.samples()))</svg></td>
    </tr>
  @endfor
`)
