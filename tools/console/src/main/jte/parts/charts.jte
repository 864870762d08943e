@import dev.parley.console.charts.Chart
@import dev.parley.console.charts.Sample
@import java.util.List
@param List<Sample> samples
<div class="columns">
  @template.parts.chart(Chart.rates(samples))
  @template.parts.chart(Chart.depth(samples))
</div>
