@import dev.parley.console.charts.Chart
@param Chart chart
@for(int i = 0; i < chart.series().size(); i++)
  @for(var stroke : chart.series().get(i).strokes())
    <polyline class="${i == 0 ? "first" : "second"}" points="${stroke}"></polyline>
  @endfor
@endfor
