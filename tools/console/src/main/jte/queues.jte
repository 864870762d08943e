@import dev.parley.console.pages.StatusPages
@import dev.parley.console.web.Visit
@param Visit visit
@param StatusPages.Queues page
!{var filtered = !visit.text("search").isEmpty();}
@template.parts.layout(visit = visit, title = "Queues", section = "queues", lead = "Rates are averages over ten seconds.", body = @`
  @template.parts.search(visit, "Queue or database")
  <div id="queues" data-live>
    @template.parts.list(list = page.rows(), emptyTitle = filtered ? "No queue matches" : "No queues yet",
        emptyHint = filtered ? "Try a shorter part of its name." : "Deploy an application with a META-INF/parley.sql, or run parley apply.", body = @`
      @template.parts.queues(visit, page.status(), page.rows().rows(), true)
    `)
  </div>
`)
