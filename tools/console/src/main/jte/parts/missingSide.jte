@import dev.parley.admin.DialogEndpoint
@param DialogEndpoint other
<section class="card empty">
  <b>The ${other.initiator() ? "target" : "initiator"} is not here</b>
  ${other.farService()} has ended its side, has not been reached yet, or lives on another broker.
</section>
