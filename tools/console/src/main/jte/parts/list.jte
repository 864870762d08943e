@import dev.parley.console.pages.Paged
@import gg.jte.Content
@param Paged<?> list
@param String emptyTitle
@param String emptyHint
@param Content body
@if(!list.rows().isEmpty())
  ${body}
@elseif(list.first().isEmpty() && list.next().isEmpty())
  @template.parts.empty(emptyTitle, emptyHint)
@else
  @template.parts.empty("Nothing on this page", "Its rows have gone since the link was made.")
@endif
@if(!list.first().isEmpty() || !list.next().isEmpty())
  <nav class="pager" aria-label="More rows">
    @if(!list.first().isEmpty())<a class="button" href="${list.first()}">First</a>@endif
    @if(!list.previous().isEmpty())<a class="button" rel="prev" href="${list.previous()}">Previous</a>@endif
    @if(!list.next().isEmpty())<a class="button" rel="next" href="${list.next()}">Next</a>@endif
  </nav>
@endif
