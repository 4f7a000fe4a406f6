package io.ringcache.s3;

/** A whole, small response. To a HEAD, the caller sends it without its body. */
@SuppressWarnings("ArrayRecordComponent") // It is written to a socket, and never compared.
public record Reply(int status, String contentType, byte[] body) {
  public static final String XML = "application/xml";

  Reply(int status, byte[] xml) {
    this(status, XML, xml);
  }
}
