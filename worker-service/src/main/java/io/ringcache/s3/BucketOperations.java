package io.ringcache.s3;

import io.ringcache.mount.Mount;
import io.ringcache.mount.MountTable;
import io.ringcache.object.ReadException;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** Every request that names no key: those to the service, and those to a bucket. */
public final class BucketOperations {
  private static final int MAX_BUCKETS = 10_000;

  /** The region that an empty location stands for. */
  public static final String REGION = "us-east-1";

  private BucketOperations() {}

  /**
   * Answers a request, with an error if need be. A listing blocks on the UFS.
   *
   * @param bucket empty for a request to the service
   * @param visible which mounts the list of buckets may name
   */
  public static Reply handle(
      String method, String bucket, Query query, MountTable mounts, Predicate<String> visible) {
    try {
      Refusal.unlessRead(method);
      return new Reply(
          200,
          bucket.isEmpty()
              ? listBuckets(query, mounts, visible)
              : onBucket(method, bucket, query, mounts));
    } catch (Refusal refusal) {
      return refusal.reply("/" + bucket);
    } catch (ReadException failure) {
      return S3Error.of(failure.reason()).reply(String.valueOf(failure.getMessage()), "/" + bucket);
    }
  }

  private static byte[] onBucket(String method, String bucket, Query query, MountTable mounts)
      throws Refusal, ReadException {
    Mount mount = mounts.find(bucket);
    if (mount == null) {
      throw new Refusal(
          S3Error.NO_SUCH_BUCKET, "No mount has this name. `ringcache mount list` shows them.");
    }
    query.refuseSubresources();
    if (method.equals("HEAD")) {
      return new byte[0];
    }
    return query.has("location")
        ? Xml.result("LocationConstraint").finish()
        : new ObjectListing(mount, query).read();
  }

  private static byte[] listBuckets(Query query, MountTable mounts, Predicate<String> visible)
      throws Refusal {
    int limit = query.number("max-buckets", 1, MAX_BUCKETS, MAX_BUCKETS);
    String prefix = query.text("prefix");
    String region = query.text("bucket-region");
    List<String> names =
        mounts.all().stream()
            .map(Mount::name)
            .filter(visible)
            .filter(name -> region.isEmpty() || region.equals(REGION))
            .filter(name -> name.startsWith(prefix))
            .filter(name -> name.compareTo(query.text("continuation-token")) > 0)
            .toList();
    Xml xml = Xml.result("ListAllMyBucketsResult").owner().start("Buckets");
    for (String name : names.subList(0, Math.min(limit, names.size()))) {
      xml.start("Bucket")
          .element("Name", name)
          .element("CreationDate", ObjectListing.timestamp(Instant.EPOCH))
          .element("BucketRegion", REGION)
          .end();
    }
    xml.end();
    if (names.size() > limit) {
      xml.element("ContinuationToken", names.get(limit - 1));
    }
    if (query.has("prefix")) {
      xml.element("Prefix", prefix);
    }
    return xml.finish();
  }
}
