@import dev.parley.ConversationState
@import dev.parley.console.web.Format
@param ConversationState state
<span class="badge ${state == ConversationState.ERROR ? "bad" : state.canSend() ? "good" : "warn"}">${Format.words(state)}</span>
