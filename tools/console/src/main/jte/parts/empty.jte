@param String title
@param String hint
<div class="card empty"><b>${title}</b>${hint}</div>
