/** HTTP/1.1 heads and paths, read and written with little garbage. */
@NullMarked
package io.ringcache.http;

import org.jspecify.annotations.NullMarked;
