package io.ringcache.config;

import com.google.common.net.InetAddresses;
import java.util.regex.Pattern;

/** Host names and addresses as text. Nothing here asks DNS. */
public final class Hosts {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,252}");

  private Hosts() {}

  /** Checks a name or an address, and takes the brackets off an IPv6 address. */
  public static String parse(String text) {
    String host = withoutBrackets(text);
    if (!InetAddresses.isInetAddress(host) && !NAME.matcher(host).matches()) {
      throw new IllegalArgumentException("expected a host name or an IP address, with no port");
    }
    return host;
  }

  public static boolean isLoopback(String host) {
    String bare = withoutBrackets(host);
    return bare.equalsIgnoreCase("localhost")
        || (InetAddresses.isInetAddress(bare) && InetAddresses.forString(bare).isLoopbackAddress());
  }

  /** Whether this is {@code 0.0.0.0} or {@code ::}, which one can listen on but not call. */
  public static boolean isWildcard(String host) {
    return InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isAnyLocalAddress();
  }

  public static String withPort(String host, int port) {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  private static String withoutBrackets(String host) {
    return host.startsWith("[") && host.endsWith("]") ? host.substring(1, host.length() - 1) : host;
  }
}
