/** The REST API. */
@NullMarked
package io.ringcache.web;

import org.jspecify.annotations.NullMarked;
