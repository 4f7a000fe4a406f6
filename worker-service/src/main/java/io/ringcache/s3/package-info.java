/** The read side of S3's protocol, apart from HTTP's framing and the objects' bodies. */
@NullMarked
package io.ringcache.s3;

import org.jspecify.annotations.NullMarked;
