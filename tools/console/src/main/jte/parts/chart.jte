@import dev.parley.console.charts.Chart
@import dev.parley.console.web.Format
@param Chart chart
<section class="card">
  <div class="legend">
    <h2>${chart.title()}</h2>
    @for(int i = 0; i < chart.series().size(); i++)
      <span class="key ${i == 0 ? "first" : "second"}">${chart.series().get(i).name()} <b>${Format.decimal(chart.series().get(i).latest())}</b></span>
    @endfor
  </div>
  <div class="axis">${Format.decimal(chart.top())}</div>
  <svg class="chart" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
    <line x1="0" x2="100" y1="0" y2="0"></line><line x1="0" x2="100" y1="50" y2="50"></line>
    @template.parts.lines(chart)
  </svg>
  <div class="axis"><span>${Format.duration(chart.span())} ago</span><span>now</span></div>
</section>
