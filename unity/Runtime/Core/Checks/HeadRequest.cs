namespace Packhouse
{
    /// <summary>How a check asks for the head. A room asks only once, so that with no internet it waits for no retries.</summary>
    internal enum HeadRequest
    {
        WithRetries,
        Once,
        None,
    }
}
