package io.ringcache.s3;

/** A request that gets one of S3's errors. The message is meant for the client. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  private final S3Error error;

  public Refusal(S3Error error, String message) {
    super(message, null, false, false);
    this.error = error;
  }

  public S3Error error() {
    return error;
  }

  public Reply reply(String resource) {
    return error.reply(String.valueOf(getMessage()), resource);
  }

  static void unlessRead(String method) throws Refusal {
    if (!method.equals("GET") && !method.equals("HEAD")) {
      throw new Refusal(
          S3Error.METHOD_NOT_ALLOWED, "The cache is read-only. Write to the UFS directly.");
    }
  }
}
