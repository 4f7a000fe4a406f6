/** The HTTP server that S3 clients and other workers read from. */
@NullMarked
package io.ringcache.dataport;

import org.jspecify.annotations.NullMarked;
