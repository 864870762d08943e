@import dev.parley.admin.LockHolder
@import dev.parley.console.actions.Actions
@import dev.parley.console.pages.Paged
@import dev.parley.console.web.Format
@import dev.parley.console.web.Visit
@import java.util.Map
@param Visit visit
@param Paged<LockHolder> page
@template.parts.layout(visit = visit, title = "Locks", section = "locks",
    lead = "Transactions that hold conversation groups, longest first. Nobody else can receive from a locked group.", body = @`
  @template.parts.list(list = page, emptyTitle = "No group is locked", emptyHint = "A transaction holds a group from its first send or receive until it ends.", body = @`
    @template.parts.table(label = "Transactions", head = @`
      <th>Locked</th><th>State</th><th>Holder</th><th class="number">Groups</th><th><span class="unseen">Actions</span></th>
    `, rows = @`
      @for(var holder : page.rows())
        <tr>
          <td>@template.parts.time(visit, holder.since())</td>
          <td><span class="badge">${Format.words(holder.kind())}</span></td>
          <td class="text">${holder.listener().orElse(holder.thread())}<small>${holder.xid().orElse("")}</small></td>
          <td class="number">${Format.count(holder.groupCount())}</td>
          <td><div class="actions">
            @if(holder.kind() == LockHolder.Kind.OPEN)
              @template.parts.action(visit, Actions.END_TRANSACTION, Map.of("transaction", holder.id()))
            @elseif(holder.kind() == LockHolder.Kind.PREPARED)
              <a class="button" href="in-doubt">Show the branch</a>
            @endif
          </div></td>
        </tr>
      @endfor
    `)
  `)
`)
