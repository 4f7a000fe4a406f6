/** The commands: their arguments, their output and their exit statuses. */
@NullMarked
package io.ringcache.cli;

import org.jspecify.annotations.NullMarked;
