/** What a worker tells of itself: to Prometheus, the doctor and the ring page. */
@NullMarked
package io.ringcache.insight;

import org.jspecify.annotations.NullMarked;
