@import dev.parley.console.web.Visit
@import gg.jte.Content
@param Visit visit
@param String title
@param Content body
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Parley</title>
  <link rel="icon" href="${visit.url("assets/icon.svg")}">
  <link rel="stylesheet" href="${visit.url("assets/console.css")}">
  <script defer src="${visit.url("assets/console.js")}"></script>
</head>
<body>
${body}
</body>
</html>
