"""URLs as text: spelling them one way, and telling what they are. Nothing here touches the network."""
