/** How running workers get from one spec to the next. Pure, with time passed in. */
@NullMarked
package io.ringcache.operator.change;

import org.jspecify.annotations.NullMarked;
