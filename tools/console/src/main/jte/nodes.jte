@import dev.parley.admin.ClusterNode
@import dev.parley.admin.Controls
@import dev.parley.console.actions.Switches
@import dev.parley.console.pages.StatusPages
@import dev.parley.console.web.Format
@import dev.parley.console.web.Visit
@import java.util.Map
@import java.util.Optional
@param Visit visit
@param StatusPages.Nodes page
!{var status = page.status();}
@template.parts.layout(visit = visit, title = "Nodes", section = "nodes",
    lead = "The instance " + status.instance() + ", with the servers that share its store.", body = @`
  <div id="nodes" data-live>
    <div class="tiles">
      @template.parts.tile("Running for", Format.duration(status.age(Optional.of(status.startedAt()))))
      @template.parts.tile("Mean commit", Format.decimal(status.commits().mean().toNanos() / 1e6) + " ms")
      @template.parts.tile("Backlog, of " + Format.bytes(status.backlogQuotaBytes()), Format.bytes(status.backlogBytes()))
      @if(status.disk().isPresent())
        @template.parts.tile("Store", Format.bytes(status.disk().get().usedBytes()))
        @if(status.disk().get().freeBytes() >= 0)
          @template.parts.tile("Free on its disk", Format.bytes(status.disk().get().freeBytes()))
        @endif
      @endif
    </div>
    <h2>Cluster</h2>
    @if(page.nodes().isEmpty())
      @template.parts.empty("This instance runs on one server", "Servers that share a PostgreSQL store are listed here, with the one that holds the lease.")
    @else
      @template.parts.table(label = "Nodes", head = @`
        <th>Node</th><th>Address</th><th>Role</th><th>Joined</th><th>Last seen</th>
      `, rows = @`
        @for(var node : page.nodes())
          <tr>
            <td class="text">${node.name()}</td>
            <td class="text"><code>${node.address()}</code></td>
            <td><span class="badge ${node.role() == ClusterNode.Role.HOLDER ? "good" : node.role() == ClusterNode.Role.SILENT ? "bad" : ""}">${Format.words(node.role())}</span></td>
            <td>@template.parts.time(visit, node.startedAt())</td>
            <td>@template.parts.time(visit, node.seenAt())</td>
          </tr>
        @endfor
      `)
    @endif
  </div>
  <h2>Databases</h2>
  @template.parts.list(list = page.databases(), emptyTitle = "No databases", emptyHint = "", body = @`
    @template.parts.table(label = "Databases", head = @`
      <th>Database</th><th>Broker id</th><th>State</th><th><span class="unseen">Actions</span></th>
    `, rows = @`
      @for(var database : page.databases().rows())
        <tr>
          <td class="text">${database.name()}</td>
          <td class="id"><code>${database.brokerId().toString()}</code></td>
          <td><span class="badge ${database.brokerEnabled() ? "good" : "warn"}">${database.brokerEnabled() ? "Enabled" : "Paused"}</span></td>
          <td><div class="actions">@template.parts.action(visit, Switches.toggle(Controls.Switch.DATABASE, !database.brokerEnabled()), Map.of("name", database.name()))</div></td>
        </tr>
      @endfor
    `)
  `)
`)
