@import gg.jte.Content
@param String label
@param Content head
@param Content rows
<div class="table" role="region" aria-label="${label}" tabindex="0">
  <table>
    <thead><tr>${head}</tr></thead>
    <tbody>${rows}</tbody>
  </table>
</div>
