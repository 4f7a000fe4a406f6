package io.ringcache.ufs;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.ufs.S3Clients.Patience;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * The objects below a prefix of an S3 bucket.
 *
 * <p>The server is not trusted to honour a condition or a range: each answer is checked. The SDK's
 * client is made on first use, so a mount that nobody reads costs nothing.
 */
public final class S3Ufs implements Ufs {
  private static final ByteRange FIRST_BYTE = new ByteRange(0, 1);
  private static final int MAX_KEYS = 1000;
  private static final int MAX_EMPTY_PAGES = 1000;
  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  private final S3Source source;
  private final Patience patience;
  private @Nullable S3Client client;
  private boolean closed;

  public S3Ufs(S3Source source) {
    this(source, Patience.DEFAULT);
  }

  S3Ufs(S3Source source, Patience patience) {
    this.source = source;
    this.patience = patience;
  }

  @Override
  public ObjectInfo stat(String key) throws ReadException {
    ObjectInfo info = head(key);
    if (info != null) {
      return info;
    }
    // A HEAD's 404 has no body to say whether the key or the bucket is missing. A GET's has.
    try (UfsStream stream = open(key, FIRST_BYTE, null)) {
      return stream.info();
    }
  }

  private @Nullable ObjectInfo head(String key) throws ReadException {
    var request = HeadObjectRequest.builder().bucket(source.bucket()).key(objectKey(key)).build();
    try {
      return S3Answers.infoOf(key, client().headObject(request));
    } catch (RuntimeException e) {
      if (S3Answers.status(e) == 404) {
        return null;
      }
      throw S3Answers.failure(source, e);
    }
  }

  @Override
  public UfsStream open(String key, ByteRange range, @Nullable ObjectInfo pin)
      throws ReadException {
    var request =
        GetObjectRequest.builder()
            .bucket(source.bucket())
            .key(objectKey(key))
            .range(range.toHeader())
            .ifMatch(pin == null ? null : '"' + pin.etag() + '"')
            .build();
    ResponseInputStream<GetObjectResponse> body;
    try {
      body = client().getObject(request);
    } catch (RuntimeException e) {
      int status = S3Answers.status(e);
      if (status == 416) {
        return pastTheEnd(key, range, pin);
      }
      boolean absent = status == 404 && S3Answers.code(e).equals("NoSuchKey");
      if (pin != null && (absent || status == 412)) {
        throw Failures.changed(key);
      }
      throw absent ? Failures.notFound(key) : S3Answers.failure(source, e);
    }
    try {
      ObjectInfo info = S3Answers.infoOf(key, body.response(), range);
      if (pin != null && !pin.isSameVersion(info)) {
        throw Failures.changed(key);
      }
      return new S3Stream(key, info, range.before(info.size()), body);
    } catch (ReadException e) {
      body.abort();
      throw e;
    }
  }

  private UfsStream pastTheEnd(String key, ByteRange range, @Nullable ObjectInfo pin)
      throws ReadException {
    ObjectInfo info = head(key);
    if (info == null || (pin != null && !pin.isSameVersion(info))) {
      throw Failures.changed(key);
    }
    if (range.start() < info.size()) {
      throw pin == null ? Failures.changed(key) : S3Answers.wrong(key, "refused a valid range");
    }
    return new S3Stream(key, info, ByteRange.EMPTY, null);
  }

  /**
   * Pages go on from the last key, not from the server's token: S3Proxy garbles its tokens when
   * keys are URL-encoded, which would end a listing early. Its token only leads past empty pages.
   */
  @Override
  public Listing list(ListQuery query) throws ReadException {
    ListingPage page = new ListingPage(query);
    if (page.isDone()) {
      return page.toListing();
    }
    String prefix = confined(query.prefix());
    String start = page.last();
    var request =
        ListObjectsV2Request.builder()
            .bucket(source.bucket())
            .prefix(prefix)
            .delimiter(query.delimiter().isEmpty() ? null : query.delimiter())
            .startAfter(start.isEmpty() ? null : source.prefix() + start)
            // One more, since some servers repeat the common prefix that the last page ended with.
            .maxKeys(Math.min(query.maxKeys(), MAX_KEYS - 1) + 1)
            // XML cannot carry every character that a key can.
            .encodingType(EncodingType.URL);
    for (int pages = 0; pages < MAX_EMPTY_PAGES; pages++) {
      ListObjectsV2Response response;
      try {
        response = client().listObjectsV2(request.build());
      } catch (RuntimeException e) {
        throw S3Answers.failure(source, e);
      }
      copy(response, prefix, page);
      Boolean truncated = response.isTruncated();
      if (truncated != null && !truncated) {
        return page.toListing();
      }
      if (truncated == null || response.nextContinuationToken() == null) {
        throw S3Answers.wrong(query.prefix(), "sent a listing that does not say how it goes on");
      }
      if (!page.last().equals(start)) {
        page.truncate();
        return page.toListing();
      }
      String common = start.startsWith(query.prefix()) ? page.commonPrefix(start) : null;
      if (pages == 0 && common != null) {
        // MinIO can fill every page with that prefix again, if the delimiter is not a slash.
        request.startAfter(source.prefix() + common + LAST_CHARACTER);
      } else {
        request.startAfter(null).continuationToken(response.nextContinuationToken());
      }
    }
    throw S3Answers.wrong(query.prefix(), "sent " + MAX_EMPTY_PAGES + " empty pages in a row");
  }

  /** The page refuses the marker object of the mount's own folder, whose key would be empty. */
  private void copy(ListObjectsV2Response response, String prefix, ListingPage page) {
    Map<String, @Nullable S3Object> inOrder = new TreeMap<>(Utf8Order::compare);
    response.contents().forEach(object -> inOrder.put(String.valueOf(object.key()), object));
    response.commonPrefixes().forEach(common -> inOrder.put(String.valueOf(common.prefix()), null));
    inOrder.forEach(
        (item, object) -> {
          if (!item.startsWith(prefix)) {
            return;
          }
          String key = item.substring(source.prefix().length());
          if (object == null) {
            page.addPrefix(key);
          } else {
            page.addObject(
                new Listing.Entry(
                    key,
                    Objects.requireNonNullElse(object.size(), 0L),
                    S3Answers.etag(object.eTag()),
                    Objects.requireNonNullElse(object.lastModified(), Instant.EPOCH)));
          }
        });
  }

  private String objectKey(String key) throws ReadException {
    if (key.isEmpty()) {
      throw Failures.notFound(key);
    }
    return confined(key);
  }

  /** Keys are sent as they are, so one that a server could resolve to outside must not be sent. */
  private String confined(String key) throws ReadException {
    if (key.contains("..") && (climbsOut(key) || climbsOut(key.replace('\\', '/')))) {
      throw new ReadException(Reason.INVALID, "'" + key + "' leads out of the mount");
    }
    return source.prefix() + key;
  }

  private static boolean climbsOut(String key) {
    int depth = 0;
    for (String segment : key.split("/", -1)) {
      depth +=
          switch (segment) {
            case ".." -> -1;
            case "", "." -> 0;
            default -> 1;
          };
      if (depth < 0) {
        return true;
      }
    }
    return false;
  }

  private synchronized S3Client client() throws ReadException {
    if (closed) {
      throw new ReadException(Reason.NO_SUCH_MOUNT, "the mount of " + source + " was removed");
    }
    if (client == null) {
      client = S3Clients.create(source, patience);
    }
    return client;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (client != null) {
      client.close();
      client = null;
    }
  }
}
