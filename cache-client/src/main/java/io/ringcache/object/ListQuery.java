package io.ringcache.object;

/** One page of a listing to fetch. An empty text means that the parameter is not given. */
public record ListQuery(
    String prefix, String delimiter, String startAfter, String continuationToken, int maxKeys) {}
