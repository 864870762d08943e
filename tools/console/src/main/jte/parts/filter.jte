@import dev.parley.ConversationState
@import dev.parley.console.web.Format
@import dev.parley.console.web.Visit
@param Visit visit
@param boolean states
<form class="filter" role="search" aria-label="Filter">
  <label>Service <input name="service" value="${visit.text("service")}" placeholder="Any"></label>
  @if(states)
    <label>State
      <select name="state">
        <option value="">Any</option>
        @for(var state : ConversationState.values())
          @if(state != ConversationState.CLOSED)
            <option value="${state}" selected="${state.name().equals(visit.text("state"))}">${Format.words(state)}</option>
          @endif
        @endfor
      </select>
    </label>
  @endif
  <label>Older than, in minutes <input name="minutes" type="number" min="0" value="${visit.text("minutes")}" placeholder="0"></label>
  <button>Filter</button>
</form>
