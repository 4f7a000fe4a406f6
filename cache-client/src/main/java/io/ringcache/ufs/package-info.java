/** The under file systems: S3 buckets and directories. */
@NullMarked
package io.ringcache.ufs;

import org.jspecify.annotations.NullMarked;
