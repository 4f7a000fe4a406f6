/** Load and free jobs as users see them: their records, their input and their reports. */
@NullMarked
package io.ringcache.job;

import org.jspecify.annotations.NullMarked;
