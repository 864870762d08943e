@param String label
@param String value
@param String link = null
@param boolean alarm = false
@if(link == null)
  <div class="card tile ${alarm ? "alarm" : ""}"><b>${value}</b>${label}</div>
@else
  <a class="card tile ${alarm ? "alarm" : ""}" href="${link}"><b>${value}</b>${label}</a>
@endif
