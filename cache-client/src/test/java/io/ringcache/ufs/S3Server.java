package io.ringcache.ufs;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** A real S3 server, S3Proxy, as a child process on a loopback port. It checks signatures. */
public final class S3Server implements AutoCloseable {
  public static final String ACCESS_KEY = "test-access";
  public static final String SECRET_KEY = "test-secret";

  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private final Process process;
  private final URI endpoint;
  private final S3Client client;

  /** Keeps its objects in memory, where any key can be stored. */
  public static S3Server inMemory(Path workFolder) throws IOException, InterruptedException {
    return new S3Server(workFolder, "jclouds.provider=transient");
  }

  /** Keeps its objects in {@code workFolder/buckets}, for data that would not fit in memory. */
  public static S3Server onDisk(Path workFolder) throws IOException, InterruptedException {
    Files.createDirectories(workFolder.resolve("buckets"));
    return new S3Server(
        workFolder, "jclouds.provider=filesystem\njclouds.filesystem.basedir=buckets");
  }

  private S3Server(Path workFolder, String backend) throws IOException, InterruptedException {
    int port;
    try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    endpoint = URI.create("http://127.0.0.1:" + port);
    Files.createDirectories(workFolder);
    Files.writeString(
        workFolder.resolve("s3proxy.properties"),
        String.join(
            "\n",
            "s3proxy.endpoint=" + endpoint,
            "s3proxy.authorization=aws-v4",
            "s3proxy.identity=" + ACCESS_KEY,
            "s3proxy.credential=" + SECRET_KEY,
            "s3proxy.ignore-unknown-headers=true",
            "jclouds.identity=unused",
            "jclouds.credential=unused",
            backend));
    Path log = workFolder.resolve("s3proxy.log");
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx768m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-DLOG_LEVEL=warn",
                "-jar",
                jar().toString(),
                "--properties",
                "s3proxy.properties")
            .directory(workFolder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    awaitPort(log);
    client = S3Clients.create(source("unused", ""), S3Clients.Patience.DEFAULT);
  }

  /** The build puts the jar beside this class's own folder or jar. */
  private static Path jar() throws IOException {
    try {
      URI classes = S3Server.class.getProtectionDomain().getCodeSource().getLocation().toURI();
      return Path.of(classes).resolveSibling("test-tools/s3proxy.jar");
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }

  private void awaitPort(Path log) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), endpoint.getPort()).close();
        return;
      } catch (IOException e) {
        if (!process.isAlive() || System.nanoTime() - start > START_LIMIT.toNanos()) {
          process.destroyForcibly();
          throw new IOException("S3Proxy did not start: " + Files.readString(log), e);
        }
        Thread.sleep(50);
      }
    }
  }

  public URI endpoint() {
    return endpoint;
  }

  /** A client with full access, which this server closes. */
  public S3Client client() {
    return client;
  }

  public S3Source source(String bucket, String prefix) {
    var keys = StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY));
    return new S3Source(endpoint, "us-east-1", true, bucket, prefix, keys, null);
  }

  /** The options with which to mount one of its buckets. */
  public Map<String, String> mountOptions() {
    return Map.of(
        "s3a.accessKeyId", ACCESS_KEY,
        "s3a.secretKey", SECRET_KEY,
        "ringcache.underfs.s3.endpoint", endpoint.toString());
  }

  public void createBucket(String bucket) {
    client.createBucket(request -> request.bucket(bucket));
  }

  public void put(String bucket, String key, byte[] content) {
    client.putObject(request -> request.bucket(bucket).key(key), RequestBody.fromBytes(content));
  }

  public void delete(String bucket, String key) {
    client.deleteObject(request -> request.bucket(bucket).key(key));
  }

  @Override
  public void close() {
    client.close();
    process.destroyForcibly().onExit().join();
  }
}
