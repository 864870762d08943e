@import dev.parley.console.actions.Action
@import dev.parley.console.web.Visit
@import java.util.Map
@param Visit visit
@param Action action
@param Map<String, ?> subject
@if(visit.isOperator() && action.asksFirst())
  <a class="button" href="${action.link(subject)}">${action.label()}…</a>
@elseif(visit.isOperator())
  <form method="post" action="${action.link(subject)}" data-key="${action.link(subject)}">
    <input type="hidden" name="token" value="${visit.token()}">
    <button>${action.label()}</button>
  </form>
@endif
