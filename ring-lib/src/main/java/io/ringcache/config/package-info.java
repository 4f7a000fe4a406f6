/** The catalogue of properties, and how they are read. */
@NullMarked
package io.ringcache.config;

import org.jspecify.annotations.NullMarked;
