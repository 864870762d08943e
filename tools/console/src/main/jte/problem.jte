@import dev.parley.console.web.Problem
@import dev.parley.console.web.Visit
@param Visit visit
@param Problem page
@if(visit.isViewer())
  @template.parts.layout(visit = visit, title = page.title(), section = visit.path(), body = @`
    <div class="card narrow">
      <p>${page.getMessage()}</p>
      @if(page.isBrokerAway())
        <p id="away" class="quiet" data-live>Committed messages stay in the store. This page comes back by itself when the broker does.</p>
      @endif
    </div>
  `)
@else
  @template.parts.document(visit = visit, title = page.title(), body = @`
    <main class="alone">
      <div class="card">
        @template.parts.brand(visit)
        <h1>${page.title()}</h1>
        <p>${page.getMessage()}</p>
        <div class="actions">
          @if(visit.user().isEmpty())
            <a class="button" href="${visit.url("")}">Open the console</a>
          @else
            @template.parts.signOut(visit)
          @endif
        </div>
      </div>
    </main>
  `)
@endif
