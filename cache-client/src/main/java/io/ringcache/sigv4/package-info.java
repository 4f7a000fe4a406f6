/** AWS Signature Version 4, as S3 uses it: signing and verifying. */
@NullMarked
package io.ringcache.sigv4;

import org.jspecify.annotations.NullMarked;
