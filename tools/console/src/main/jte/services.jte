@import dev.parley.console.pages.ServiceMap
@import dev.parley.console.web.Format
@import dev.parley.console.web.Links
@import dev.parley.console.web.Visit
@import java.util.Map
@param Visit visit
@param ServiceMap page
!{var filtered = !(visit.text("search") + visit.text("service")).isEmpty();}
@template.parts.layout(visit = visit, title = "Services", section = "services",
    lead = Format.count(page.total(), "service") + (filtered ? " found" : "") + ". Each row shows the contracts on which a dialog can reach a service, and where its messages go.", body = @`
  @template.parts.search(visit, "Service, contract, queue or route")
  @template.parts.list(list = page.entries(), emptyTitle = filtered ? "No such service is defined here" : "No services yet",
      emptyHint = filtered ? "It may be misspelt, or live on another broker that a general route leads to." : "Deploy an application with a META-INF/parley.sql, or run parley apply.", body = @`
    <div class="flow titles" aria-hidden="true"><span>Contracts and topics</span><span></span><span>Service</span><span></span><span>Queue and routes</span></div>
    <div class="stack">
      @for(var entry : page.entries().rows())
        <section class="card flow" aria-label="${entry.name()}">
          <ul aria-label="Contracts">
            @for(var contract : entry.contracts())
              <li class="node">
                <details>
                  <summary>${contract.name()}</summary>
                  @for(var type : contract.messageTypes().entrySet())
                    <small>${type.getKey()}, sent by ${type.getValue()}</small>
                  @endfor
                  <small><a href="${Links.to("services", Map.of("search", contract.name()))}">Services with this contract</a></small>
                </details>
              </li>
            @else
              <li class="node absent">${entry.queue().isPresent() ? "None: it only begins dialogs" : "Defined on the far broker"}</li>
            @endfor
            @for(var topic : entry.topics())
              <li class="node"><a href="${Links.to("services", Map.of("search", topic))}">${topic}</a><small>Topic</small></li>
            @endfor
          </ul>
          <span class="arrow" aria-hidden="true"></span>
          <div class="node service">
            <b>${entry.name()}</b>
            <small>${entry.queue().isPresent() ? entry.database() : "Remote"} · <a href="${Links.to("diagnosis", Map.of("service", entry.name()))}">Diagnose</a></small>
          </div>
          <span class="arrow" aria-hidden="true"></span>
          <ul aria-label="Queue and routes">
            @if(entry.queue().isPresent())
              <li class="node"><a href="${Links.queue(entry.database(), entry.queue().get())}">${entry.queue().get()}</a></li>
            @endif
            @for(var route : entry.routes())
              @template.parts.route(visit, route)
            @endfor
            @if(entry.queue().isEmpty() && entry.routes().isEmpty())
              <li class="node absent">No route of its own</li>
            @endif
          </ul>
        </section>
      @endfor
    </div>
  `)
  @if(!page.general().isEmpty())
    <h2>Routes for any service</h2>
    <ul class="columns plain">
      @for(var route : page.general())
        @template.parts.route(visit, route)
      @endfor
    </ul>
  @endif
`)
