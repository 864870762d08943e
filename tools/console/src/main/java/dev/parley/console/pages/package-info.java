/** What each page reads from the broker. A page's template has its name. */
@NullMarked
package dev.parley.console.pages;

import org.jspecify.annotations.NullMarked;
