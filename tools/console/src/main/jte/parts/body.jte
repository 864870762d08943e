@import dev.parley.admin.BodyPreview
@import dev.parley.console.web.Format
@param BodyPreview body
@param String download
@if(body.size() == 0)
  <span class="quiet">No body</span>
@else
  <details>
    <summary><code>${body.binary() || body.start().isBlank() ? (body.binary() ? "Binary, " : "") + Format.bytes(body.size()) : Format.firstLine(body.start(), 48)}</code></summary>
    @if(!body.start().isEmpty())<pre tabindex="0">${body.start()}</pre>@endif
    <small>${body.truncated() ? "Cut short. It has " : ""}${Format.bytes(body.size())} · <a href="${download}">Download</a></small>
  </details>
@endif
