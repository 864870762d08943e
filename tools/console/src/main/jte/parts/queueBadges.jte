@import dev.parley.admin.QueueStatus
@import dev.parley.console.actions.Switches
@import dev.parley.console.web.Format
@param QueueStatus queue
@for(var pause : queue.paused())
  <span class="badge warn">Paused: ${Switches.noun(pause)}</span>
@endfor
@if(queue.poisonedGroups() > 0)<span class="badge bad">${Format.count(queue.poisonedGroups())} poisoned</span>@endif
