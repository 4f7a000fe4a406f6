package io.ringcache.http;

import java.util.ArrayList;
import java.util.List;

/** One decoded parameter of a query string. Without an equals sign, its value is empty. */
public record QueryParameter(String name, String value) {
  /** Splits a query as it came off the wire. Unlike in a path, a plus is a space. */
  public static List<QueryParameter> parseAll(String rawQuery) throws MalformedHttpException {
    if (rawQuery.isEmpty()) {
      return List.of();
    }
    List<QueryParameter> parameters = new ArrayList<>();
    for (String pair : rawQuery.replace('+', ' ').split("&", -1)) {
      int equals = pair.indexOf('=');
      if (!pair.isEmpty()) {
        parameters.add(
            new QueryParameter(
                decode(equals < 0 ? pair : pair.substring(0, equals)),
                equals < 0 ? "" : decode(pair.substring(equals + 1))));
      }
    }
    return parameters;
  }

  private static String decode(String raw) throws MalformedHttpException {
    try {
      return UriPaths.decode(raw);
    } catch (MalformedHttpException e) {
      throw new MalformedHttpException("The query is not percent-encoded UTF-8.");
    }
  }
}
