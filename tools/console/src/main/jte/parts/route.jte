@import dev.parley.admin.CatalogViews
@import dev.parley.console.web.Visit
@param Visit visit
@param CatalogViews.RouteInfo route
<li class="node">
  <code>${route.address()}</code>
  <small>
    Route ${route.name()} in ${route.database()}
    @if(route.brokerInstance().isPresent()) · to broker ${route.brokerInstance().get()} @endif
    @if(route.mirrorAddress().isPresent()) · mirror ${route.mirrorAddress().get()} @endif
    @if(route.expiresAt().isPresent()) · ${route.expiresAt().get().isAfter(visit.now()) ? "expires" : "expired"} @template.parts.time(visit, route.expiresAt().get()) @endif
  </small>
</li>
