@import dev.parley.console.web.Visit
@param Visit visit
@param boolean sortable
@param String order
@param String label
@if(sortable)
  <th class="${order.isEmpty() ? null : "number"}" aria-sort="${visit.text("order").equals(order) ? (order.isEmpty() ? "ascending" : "descending") : null}"><a href="${visit.restartWith("order", order)}">${label}</a></th>
@else
  <th class="${order.isEmpty() ? null : "number"}">${label}</th>
@endif
