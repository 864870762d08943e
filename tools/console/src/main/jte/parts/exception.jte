@import dev.parley.admin.FailingDialog
@import dev.parley.console.web.Format
@param FailingDialog failing
<details>
  <summary><code>${Format.firstLine(failing.lastFailure(), 200)}</code></summary>
  <pre tabindex="0">${failing.lastFailure()}</pre>
</details>
